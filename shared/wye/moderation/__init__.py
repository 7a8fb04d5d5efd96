"""What staff do: members, reports, rulings, and the log of it all."""
