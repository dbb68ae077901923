"""What falls due with time. Any number of processes may do these at once."""
