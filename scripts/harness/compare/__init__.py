"""flipdrop compare: is one build slower than another?"""
