"""Drives Microsoft's compiler and validator for dxcheck."""
