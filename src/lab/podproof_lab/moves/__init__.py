"""The moves of a schedule. Each is a public method."""
