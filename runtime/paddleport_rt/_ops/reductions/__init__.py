"""Operations that combine the elements along dimensions: reductions and scans."""
