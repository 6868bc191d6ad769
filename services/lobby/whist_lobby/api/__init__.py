"""The gRPC handlers. Each checks a request, calls one use case, and builds the response."""
