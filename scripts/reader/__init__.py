"""Teaches the reader's networks. Start at train.py."""
