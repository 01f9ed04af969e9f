"""What kind of thing a place is, and what people say about that kind (Aker and Gaizauskas, sections 2 and 3)."""
