"""What explains a model to a reader: findings, equations and figures."""
