uniform vec4 pose[{{ own.pose_rows }}];

vec4 pose_row(int i) {
    return pose[i];
}
