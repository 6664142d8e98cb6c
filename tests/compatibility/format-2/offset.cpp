// The graph lists this file in `sources`, and defines the macro.
int offset()
{
    return OFFSET;
}
