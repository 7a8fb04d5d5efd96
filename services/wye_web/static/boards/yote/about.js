export const blurb = "Drop, step and jump. Each capture takes a second piece, so fortunes turn fast.";
export const colour = "#c98a45";
