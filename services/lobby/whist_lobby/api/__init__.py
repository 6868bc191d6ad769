"""The gRPC handlers. They check a request, call use cases, and build the response."""
