"""Signals from the company that words and expressions keep."""
