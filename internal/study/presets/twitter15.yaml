# Broadcasts that burst and fade. The defaults of audiences and attention were fitted under these settings, by rules, for 10,000 people,
# to the first 150 minutes of 737 large cascades on Twitter (Twitter15). benchmarks/cascade_test.go scores them on 736 others.
network: {generate: audiences, hub: 0.05}
worlds:
  twitter: {attention: {}, activation: 0, feed: chronological, actions: [repost]}
