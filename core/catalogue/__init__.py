"""Reading and fetching data sets: films, tags and ratings."""
