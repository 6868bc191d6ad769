"""What operators do. Each act is in the audit log before, or as, it takes effect."""
