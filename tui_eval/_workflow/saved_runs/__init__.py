"""What is done with saved runs: comparing them, checking one on new rows, and recalling them."""
