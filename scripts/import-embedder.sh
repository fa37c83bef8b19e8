#!/usr/bin/env bash
# Downloads the embedding model all-MiniLM-L6-v2 (90 MB) from Hugging Face and imports
# it into a running Ollama as all-minilm. It needs no access to Ollama's registry.
#
#   scripts/import-embedder.sh [THREADS]
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
for file in config.json modules.json special_tokens_map.json tokenizer.json tokenizer_config.json model.safetensors; do
  curl --fail --silent --show-error --location --retry 3 --remote-name "https://huggingface.co/sentence-transformers/all-MiniLM-L6-v2/resolve/main/$file"
done
# Ollama reads no subfolder, so the model's mean pooling is stated in config.json.
sed -i.old 's/"1_Pooling"/"."/' modules.json
sed -i.old '1s/{/{"pooling_mode_mean_tokens": true,/' config.json
echo "FROM ." >Modelfile
if [ -n "${1:-}" ]; then echo "PARAMETER num_thread $1" >>Modelfile; fi
ollama create all-minilm 2>log || { cat log >&2; exit 1; }
