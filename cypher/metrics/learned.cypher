// Learned: boosted trees weigh the other metrics in the way that best fits this network.
// Formula: the chance that y is x's next link, by trees over two-hop, three-hop, time and attribute features
// Use: The most accurate suggestions. Run `train` first.
// Source: Lichtenwalter, Lussier and Chawla (2010), New perspectives and methods in link prediction
// Family: model
{{ boosted_trees() }}
