/* The linker is told what of Kerf to add to this. */
int main(void)
{
    return 0;
}
