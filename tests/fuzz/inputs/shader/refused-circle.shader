x/a { q3map_baseShader x/b }
x/b { q3map_baseShader x/a }
