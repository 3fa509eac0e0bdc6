"""OpenTelemetry: one trace a game, kept in the record and exported on request."""
