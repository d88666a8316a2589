package e2e

import (
	"bytes"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"strings"
)

// Upload is a multipart body with one file.
type Upload struct{ Name, Content string }

// Encode returns the body and its Content-Type.
func (u Upload) Encode() (body, contentType string) {
	var out strings.Builder
	form := multipart.NewWriter(&out)
	file, _ := form.CreateFormFile("file", u.Name) // writing to memory cannot fail
	_, _ = io.WriteString(file, u.Content)
	_ = form.Close()
	return out.String(), form.FormDataContentType()
}

// PNG returns a blank picture. Those of different sizes are different pictures.
func PNG(width, height int) string {
	var out bytes.Buffer
	_ = png.Encode(&out, image.NewGray(image.Rect(0, 0, width, height)))
	return out.String()
}

// AddPicture uploads a picture, and returns its address.
func (c Client) AddPicture(content string) string {
	c.T.Helper()
	return Data[struct{ URL string }](c.T, c.Post("/api/picture/add", Upload{"picture.png", content})).URL
}
