"""What a run finds, tells its front, and keeps in its journal."""
