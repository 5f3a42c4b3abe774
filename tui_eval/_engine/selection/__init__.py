"""Stage 5: choosing the winner, and comparing the other candidates with it."""
