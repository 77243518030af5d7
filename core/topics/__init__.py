"""Tag similarity, clustering and the names of topics."""
