"""Operations that work on each element by itself, after promotion and broadcasting."""
