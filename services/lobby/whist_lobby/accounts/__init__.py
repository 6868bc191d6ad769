"""Who players are: names, credentials and sessions."""
