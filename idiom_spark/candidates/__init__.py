"""Expressions found in dependency trees."""
