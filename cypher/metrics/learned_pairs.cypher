// Learned pairs: boosted trees that tell a missing link from a random pair, however far apart.
// Formula: the chance that x–y is a link and not one of twice as many random pairs
// Use: To judge given pairs. Run `train --metric learned_pairs` first.
// Source: Ghasemian and others (2020), Stacking models for nearly optimal link prediction in complex networks
// Family: model
{{ boosted_trees() }}
