"""Pretrained models on ONNX Runtime: texts in, numbers out. It knows nothing of RDF."""
