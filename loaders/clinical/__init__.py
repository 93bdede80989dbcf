"""Clinical tables and survival endpoints."""
