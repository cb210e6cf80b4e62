/* The add-on brings all that it needs, so stb's image code is compiled into it from the headers. */
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_NO_STDIO
#define STBI_WRITE_NO_STDIO
#ifndef __clang_analyzer__ /* it is not Kerf's code to analyse */
#include <stb_image.h>
#include <stb_image_write.h>
#endif
