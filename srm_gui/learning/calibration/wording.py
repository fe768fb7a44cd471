"""What each method does, and why its choice can differ from cross-validation's, in words for a report."""

METHODS = {
    "network": "The probabilities come from small neural networks that read the training and held-out errors "
    "of all sizes together, and were fitted to simulated problems whose true risks are known.",
    "series": "The probabilities come from continuing the series in many ways, each a model's forecast plus the "
    "errors that it made on a past span, and from the held-out risks of the latest spans.",
    "curves": "The probabilities come from scoring each fitted model, between the levels that were measured, "
    "against many smooth responses that agree with the data to within their noise.",
    "folds": "The probabilities come from taking the rows to be predicted as one more fold, "
    "like those that were held out.",
    "exact": "The data show no noise, so the simplest model that predicts the held-out rows exactly is the best.",
}

# Each follows “… is recommended, because”, and {cv} stands for cross-validation's choice.
REASONS = {
    "simpler": "it is simpler, and {cv} leads by too little to outweigh the risk of fitting noise",
    "richer": "it is more flexible, and {cv} leads by too little to outweigh the risk of missing a real effect",
    "continuations": "it does better than {cv} on simulated continuations of the series",
    "between": "it stays closer than {cv} to the responses that the data allow between the measured levels",
    "plainer": "it is simpler, and is likely to do about as well as {cv}",
    "one_se": "it is the simplest within one standard error of {cv}, as is usual for spectra",
    "aicc": "it has the least AICc, which keeps such a curve from having parameters that the data do not fix",
    "few_rows": "it is the best of the curves that have more than two rows for each parameter",
    "baseline": "no model clearly predicts better than it does",
    "steadier": "it does better than {cv} in the typical fold",
}
