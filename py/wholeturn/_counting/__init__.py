"""Counting tokens: given by the caller, estimated offline, or measured by the provider."""
