package llmtest

import json "github.com/goccy/go-json"

// ImageTokens is what the server counts an image as.
const ImageTokens = 255

// size is the bytes of text that a chat request is charged as.
func (r Request) size() int {
	return len(r.System) + len(r.User) + len(r.Schema) + min(len(r.Image), 1)*4*ImageTokens
}

// content is a message's text, or its parts in either protocol.
type content struct{ text, image string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Type, Text string
		ImageURL   struct{ URL string } `json:"image_url"`
		Source     struct {
			MediaType  string `json:"media_type"`
			Type, Data string
		}
	}
	err := json.Unmarshal(data, &parts)
	for _, part := range parts {
		switch part.Type {
		case "text":
			c.text += part.Text
		case "image_url":
			c.image = part.ImageURL.URL
		case "image":
			c.image = "data:" + part.Source.MediaType + ";" + part.Source.Type + "," + part.Source.Data
		}
	}
	return err
}
