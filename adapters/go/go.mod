module polymut

go 1.21
