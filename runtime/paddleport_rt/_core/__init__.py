"""What all operations share, each written once."""
