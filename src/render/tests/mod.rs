mod pictures;
mod shaders;
mod slices;
mod studio;
