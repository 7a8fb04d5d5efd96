export const blurb = "Slide rings, flip the markers that they jump, and line up five of your colour.";
export const colour = "#6f93ad";
