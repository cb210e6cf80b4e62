// A comment { with a brace
textures/my/wall
{
	qer_editorimage textures/my/wall_editor.tga
	{ map $lightmap }
	{
		map textures/my/bricks.tga// the engine also tries other endings
		blendFunc GL_DST_COLOR GL_ZERO
	}
	{ map textures/my/lamp.blend.tga
	  blendFunc GL_ONE GL_ONE }
}
/* textures/my/bars { surfaceparm nodraw } */
textures/My/Bars{
	surfaceparm trans
	{
		map "textures/my/bricks.tga"
		alphaFunc GE128
	}
	{
		map $lightmap
		depthFunc equal
	}
}
textures/my/seal { surfaceparm nodraw }
textures/my/a { q3map_baseShader textures/my/wall
skyparms env/a - -
implicitMask -
{ animMap 2 a b
tcGen environment
tcMod scroll 1 0 } { stage normalMap
map n
normalFormat X Y Z } }
