module example.com/fishery

go 1.26.0

require github.com/throng/throng v0.0.0

replace github.com/throng/throng => ../..
