"""A person's weights on topics, from a game between films and topics."""
