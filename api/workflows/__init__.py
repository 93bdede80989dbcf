"""What each of the connection's methods does, as plain functions of a session."""
