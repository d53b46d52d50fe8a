mod character;
mod physics;
mod pictures;
mod shaders;
