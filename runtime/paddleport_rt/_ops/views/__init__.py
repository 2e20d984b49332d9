"""Operations whose result shares memory with their input."""
