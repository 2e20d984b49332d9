"""What each torch name becomes."""
