"""Campaigns of libFuzzer and AFL++."""
