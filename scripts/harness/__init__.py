"""The commands of flipdrop that drive other programs. No game rules live here."""
