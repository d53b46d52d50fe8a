mod pictures;
mod shaders;
