"""What a user can do, each written once for all interfaces."""
