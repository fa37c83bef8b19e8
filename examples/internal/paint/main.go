// Paint draws the pictures of the example election, in the working folder.
package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"log"
	"os"

	"golang.org/x/image/colornames"
	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const width, height = 320, 200

type canvas struct {
	*image.RGBA
	face font.Face
}

func (c canvas) box(x0, y0, x1, y1 int, ink color.Color) {
	draw.Draw(c, image.Rect(x0, y0, x1, y1), image.NewUniform(ink), image.Point{}, draw.Src)
}

func (c canvas) disc(x, y, radius int, ink color.Color) {
	for dy := -radius; dy <= radius; dy++ {
		for dx := -radius; dx <= radius; dx++ {
			if dx*dx+dy*dy < radius*radius {
				c.Set(x+dx, y+dy, ink)
			}
		}
	}
}

// write centres a line of text.
func (c canvas) write(y int, text string, ink color.Color) {
	pen := font.Drawer{Dst: c, Src: image.NewUniform(ink), Face: c.face}
	pen.Dot = fixed.P((width-pen.MeasureString(text).Round())/2, y)
	pen.DrawString(text)
}

func (c canvas) person(x, y, size int, coat color.Color) {
	c.disc(x, y+2*size, size*5/4, coat)
	c.box(x-size*5/4+1, y+2*size, x+size*5/4, y+4*size, coat)
	c.disc(x, y, size, colornames.Burlywood)
}

// hall is a candidate's meeting, with one seat in every so many taken.
func (c canvas) hall(banner string, party color.Color, every int) {
	c.box(0, 0, width, height, colornames.Ivory)
	c.box(40, 8, 280, 42, party)
	c.write(33, banner, color.White)
	c.person(160, 56, 8, party)
	c.box(0, 88, width, 96, colornames.Saddlebrown)
	coats := []color.Color{colornames.Navy, colornames.Crimson, colornames.Olive, colornames.Purple, colornames.Steelblue}
	for seat := range 33 {
		x, y := 20+seat%11*28, 108+seat/11*30
		if c.box(x-10, y+8, x+10, y+26, colornames.Silver); seat%every == every/2 {
			c.person(x, y, 7, coats[seat%len(coats)])
		}
	}
}

func (c canvas) poster(name, slogan string, party color.Color) {
	c.box(0, 0, width, height, party)
	c.write(34, "VOTE "+name, color.White)
	c.person(160, 72, 20, color.White)
	c.write(184, slogan, color.White)
}

func (c canvas) bridge() {
	c.box(0, 0, width, height, colornames.Lightskyblue)
	c.disc(270, 36, 20, colornames.Gold)
	c.box(0, 90, width, height, colornames.Gray)
	for x := 55; x < width; x += 105 {
		c.disc(x, 160, 42, colornames.Lightskyblue)
	}
	c.box(0, 160, width, height, colornames.Royalblue)
	c.box(105, 52, 215, 90, colornames.Red)
	c.write(79, "CLOSED", color.White)
}

func (c canvas) cheque() {
	c.box(0, 0, width, height, colornames.Saddlebrown)
	c.box(14, 30, 306, 170, colornames.Honeydew)
	for i, line := range []string{"Pay: Ilse Varrow", "$40,000", "Crake Ferry Company"} {
		c.write(68+40*i, line, color.Black)
	}
}

func main() {
	if err := paint(); err != nil {
		log.Fatal(err)
	}
}

func paint() error {
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 22, DPI: 72})
	if err != nil {
		return err
	}
	varrow, quennell := colornames.Teal, colornames.Chocolate
	for name, scene := range map[string]func(canvas){
		"bridge": canvas.bridge, "cheque": canvas.cheque,
		"full-hall":       func(c canvas) { c.hall("QUENNELL", quennell, 1) },
		"empty-hall":      func(c canvas) { c.hall("VARROW", varrow, 17) },
		"varrow-poster":   func(c canvas) { c.poster("VARROW", "A ferry for all", varrow) },
		"quennell-poster": func(c canvas) { c.poster("QUENNELL", "Mend the bridge", quennell) },
	} {
		c := canvas{image.NewRGBA(image.Rect(0, 0, width, height)), face}
		scene(c)
		var file bytes.Buffer
		if err := errors.Join(png.Encode(&file, c), os.WriteFile(name+".png", file.Bytes(), 0o644)); err != nil {
			return err
		}
	}
	return nil
}
